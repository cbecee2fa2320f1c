"""A libcuda that answers what the probe asks, and runs nothing."""

import subprocess

FAKE_DRIVER = r"""
#include <stddef.h>
#include <string.h>
int cuDriverGetVersion(int *version) { *version = VERSION; return 0; }
int cuInit(unsigned flags) { return COUNT ? 0 : 100; }
int cuGetErrorName(int code, const char **name) { *name = "CUDA_ERROR_NO_DEVICE"; return 0; }
int cuDeviceGetCount(int *count) { *count = COUNT; return 0; }
int cuDeviceGet(int *device, int index) { *device = index; return 0; }
int cuDeviceGetName(char *name, int size, int device) { strcpy(name, "Pretend GPU"); return 0; }
int cuDeviceTotalMem_v2(size_t *bytes, int device) { *bytes = 1ul << 33; return 0; }
int cuDeviceGetAttribute(int *value, int attribute, int device) {
    *value = attribute == 75 ? ARCH / 10 : attribute == 76 ? ARCH % 10 : 40;
    return 0;
}
"""


def fake_driver(folder, version, arch=86, count=1):
    defines = [f"-DVERSION={version}", f"-DARCH={arch}", f"-DCOUNT={count}"]
    command = ["cc", "-shared", "-fPIC", "-xc", "-", "-o", folder / "libcuda.so.1", *defines]
    subprocess.run(command, input=FAKE_DRIVER, text=True, check=True)
    return {"LD_LIBRARY_PATH": str(folder)}

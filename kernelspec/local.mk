# Jupyter reads the first copy of each; `jupyter-cuda install` makes further ones from the second.
logos = kernelspec/logo-svg.svg kernelspec/logo-64x64.png kernelspec/logo-32x32.png
kernelspecdir = $(prefix)/share/jupyter/kernels/cuda-c
kernelspec_DATA = kernelspec/kernel.json $(logos)
originalspecdir = $(supportdir)/kernelspec/cuda-c
originalspec_DATA = $(kernelspec_DATA)

livespecdir = $(prefix)/share/jupyter/kernels/cuda-c-live
livespec_DATA = kernelspec/live/kernel.json $(logos)
originallivespecdir = $(supportdir)/kernelspec/cuda-c-live
originallivespec_DATA = $(livespec_DATA)

kernelspec/kernel.json: kernelspec/kernel.json.in Makefile
	$(AM_V_GEN)$(MKDIR_P) kernelspec && $(SED) -e 's|@PROGRAM[@]|$(KERNELSPEC_PROGRAM)|' \
	  -e 's|@ENCRYPTION[@]|$(ENCRYPTION)|' $(srcdir)/kernelspec/kernel.json.in >$@

kernelspec/live/kernel.json: kernelspec/kernel.json
	$(AM_V_GEN)$(MKDIR_P) kernelspec/live && \
	  $(SED) 's|"CUDA C",|"CUDA C (live)", "env": {"JUPYTER_CUDA_LIVE": "on"},|' \
	  kernelspec/kernel.json >$@

CLEANFILES += kernelspec/kernel.json kernelspec/live/kernel.json
EXTRA_DIST += $(logos) kernelspec/kernel.json.in

/* The options of nvcc 12.0 to 13.2, and some that its help leaves out. */
#include "toolchain/flag_table.h"

#include "base/alloc.h"

/* clang-format off */
const struct known_option flag_table[] = {
    /* What to produce */
    {"c", "compile", SWITCH}, {"dc", "device-c", SWITCH}, {"dw", "device-w", SWITCH},
    {"dlink", "device-link", SWITCH}, {"link", NULL, SWITCH}, {"lib", NULL, SWITCH},
    {"shared", NULL, SWITCH}, {"run", NULL, SWITCH}, {"cuda", NULL, SWITCH},
    {"cubin", NULL, SWITCH}, {"fatbin", NULL, SWITCH}, {"ptx", NULL, SWITCH},
    {"optix-ir", NULL, SWITCH}, {"ltoir", NULL, SWITCH}, {"E", "preprocess", SWITCH},
    {"r", "relocatable-link", SWITCH}, {"r", "host-relocatable-link", SWITCH},
    {"nodlink", "no-device-link", SWITCH}, {"hls", "host-linker-script", LAST_WINS},
    {"aug-hls", "augment-host-linker-script", SWITCH},
    {"M", "generate-dependencies", SWITCH}, {"MM", "generate-nonsystem-dependencies", SWITCH},
    {"MD", "generate-dependencies-with-compile", SWITCH},
    {"MMD", "generate-nonsystem-dependencies-with-compile", SWITCH},
    {"MP", "generate-dependency-targets", SWITCH}, {"MF", "dependency-output", LAST_WINS},
    {"MT", "dependency-target-name", LAST_WINS},
    /* Files and paths */
    {"o", "output-file", LAST_WINS}, {"odir", "output-directory", LAST_WINS},
    {"include", "pre-include", REPEATABLE}, {"l", "library", REPEATABLE},
    {"D", "define-macro", REPEATABLE}, {"U", "undefine-macro", REPEATABLE},
    {"I", "include-path", REPEATABLE}, {"isystem", "system-include", REPEATABLE},
    {"L", "library-path", REPEATABLE}, {"ccbin", "compiler-bindir", LAST_WINS},
    {"arbin", "archiver-binary", LAST_WINS}, {"cudart", NULL, LAST_WINS},
    {"cudadevrt", NULL, LAST_WINS}, {"ldir", "libdevice-directory", LAST_WINS},
    {"target-dir", "target-directory", LAST_WINS}, {"objtemp", "objdir-as-tempdir", SWITCH},
    {"optf", "options-file", REPEATABLE}, {"allow-unsupported-compiler", NULL, SWITCH},
    /* Other systems */
    {"use-local-env", NULL, SWITCH}, {"force-cl-env-setup", NULL, SWITCH},
    {"idp", "input-drive-prefix", LAST_WINS}, {"ddp", "dependency-drive-prefix", LAST_WINS},
    {"dp", "drive-prefix", LAST_WINS}, {"qpp-config", NULL, LAST_WINS},
    {"-no-align-double", "no-align-double", SWITCH}, /* It has two dashes in either form. */
    /* Language and optimisation */
    {"x", NULL, LAST_WINS}, {"std", NULL, LAST_WINS}, {"O", "optimize", LAST_WINS},
    {"Ofc", "Ofast-compile", LAST_WINS}, {"g", "debug", SWITCH}, {"G", "device-debug", SWITCH},
    {"pg", "profile", SWITCH}, {"lineinfo", "generate-line-info", SWITCH},
    {"opt-info", "optimization-info", REPEATABLE}, {"dopt", NULL, LAST_WINS},
    {"dlto", "dlink-time-opt", SWITCH}, {"lto", NULL, SWITCH}, {"gen-opt-lto", NULL, SWITCH},
    {"ftemplate-backtrace-limit", NULL, LAST_WINS}, {"ftemplate-depth", NULL, LAST_WINS},
    {"noeh", "no-exceptions", SWITCH}, {"m64", NULL, SWITCH}, {"m", "machine", LAST_WINS},
    {"nohdinitlist", "no-host-device-initializer-list", SWITCH},
    {"nohdmoveforward", "no-host-device-move-forward", SWITCH},
    {"expt-relaxed-constexpr", NULL, SWITCH}, {"extended-lambda", NULL, SWITCH},
    {"expt-extended-lambda", NULL, SWITCH}, {"static-global-template-stub", NULL, LAST_WINS},
    {"device-entity-has-hidden-visibility", NULL, LAST_WINS}, {"restrict", NULL, SWITCH},
    {"frandom-seed", NULL, LAST_WINS},
    /* Options for the tools that nvcc runs */
    {"Xcompiler", "compiler-options", REPEATABLE}, {"Xlinker", "linker-options", REPEATABLE},
    {"Xarchive", "archive-options", REPEATABLE}, {"Xptxas", "ptxas-options", REPEATABLE},
    {"Xnvlink", "nvlink-options", REPEATABLE}, {"Xcudafe", "cudafe-options", REPEATABLE},
    {"Xcicc", "cicc-options", REPEATABLE}, {"Xfatbin", "fatbin-options", REPEATABLE},
    {"Xnvasm", "nvasm-options", REPEATABLE}, {"Xnvdisasm", "nvdisasm-options", REPEATABLE},
    {"forward-unknown-to-host-compiler", NULL, SWITCH},
    {"forward-unknown-to-host-linker", NULL, SWITCH}, {"forward-unknown-opts", NULL, SWITCH},
    /* The driver itself */
    {"dryrun", NULL, SWITCH}, {"v", "verbose", SWITCH}, {"t", "threads", LAST_WINS},
    {"split-compile", NULL, LAST_WINS}, {"split-compile-extended", NULL, LAST_WINS},
    {"keep", NULL, SWITCH}, {"keep-dir", NULL, LAST_WINS}, {"save-temps", NULL, SWITCH},
    {"clean", "clean-targets", SWITCH}, {"time", NULL, LAST_WINS},
    {"run-args", NULL, REPEATABLE}, {"noprof", "dont-use-profile", SWITCH},
    {"fdevice-syntax-only", NULL, SWITCH}, {"fdevice-time-trace", NULL, LAST_WINS},
    {"h", "help", SWITCH}, {"V", "version", SWITCH}, {"code-ls", "list-gpu-code", SWITCH},
    {"arch-ls", "list-gpu-arch", SWITCH}, {"v2", "verbose2", SWITCH}, {"jobserver", NULL, SWITCH},
    /* Device code */
    {"arch", "gpu-architecture", LAST_WINS}, {"code", "gpu-code", REPEATABLE},
    {"gencode", "generate-code", REPEATABLE}, {"rdc", "relocatable-device-code", LAST_WINS},
    {"e", "entries", REPEATABLE}, {"maxrregcount", NULL, LAST_WINS},
    {"use_fast_math", NULL, SWITCH}, {"ftz", NULL, LAST_WINS}, {"prec-div", NULL, LAST_WINS},
    {"prec-sqrt", NULL, LAST_WINS}, {"fmad", NULL, LAST_WINS},
    {"extra-device-vectorization", NULL, SWITCH}, {"default-stream", NULL, LAST_WINS},
    {"keep-device-functions", NULL, SWITCH}, {"src-in-ptx", "source-in-ptx", SWITCH},
    {"res-usage", "resource-usage", SWITCH}, {"ewp", "extensible-whole-program", SWITCH},
    {"no-compress", NULL, SWITCH}, {"compress-mode", NULL, LAST_WINS},
    {"jtd", "jump-table-density", LAST_WINS}, {"device-stack-protector", NULL, LAST_WINS},
    {"sanitize", NULL, LAST_WINS}, {"fdevice-sanitize", NULL, LAST_WINS},
    {"astoolspatch", "compile-as-tools-patch", SWITCH}, {"reloc-ptx", "relocatable-ptx", SWITCH},
    {"skip-ptx-semantics-check", NULL, SWITCH}, {"dQ", "version-ident", LAST_WINS},
    /* Diagnostics */
    {"w", "disable-warnings", SWITCH}, {"Werror", NULL, REPEATABLE}, {"Wreorder", NULL, SWITCH},
    {"Wdefault-stream-launch", NULL, SWITCH}, {"Wmissing-launch-bounds", NULL, SWITCH},
    {"Wext-lambda-captures-this", NULL, SWITCH}, {"Wno-deprecated-declarations", NULL, SWITCH},
    {"Wno-deprecated-gpu-targets", NULL, SWITCH}, {"err-no", "display-error-number", SWITCH},
    {"no-err-no", "no-display-error-number", SWITCH}, {"diag-error", NULL, REPEATABLE},
    {"diag-suppress", NULL, REPEATABLE}, {"diag-warn", NULL, REPEATABLE},
    {"brief-diag", "brief-diagnostics", LAST_WINS},
};
/* clang-format on */

const size_t flag_table_count = COUNT_OF(flag_table);

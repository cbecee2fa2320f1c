# shellcheck shell=bash
# Makes the conda environments that tests/toolchains lists. It needs setup.sh.

# need_toolchain CONDA FOLDER PACKAGE...
need_toolchain() {
    local conda=$1 folder=$2
    shift 2
    [[ $(cat "$folder/packages" 2>/dev/null) != "$*" ]] || return 0
    say "Installing $*"
    rm -rf "$folder"
    "$conda" create --quiet --yes --prefix "$folder" --override-channels --channel conda-forge \
        "$@" >&2 || die "$conda could not install these from conda-forge: $*"
    printf '%s' "$*" >"$folder/packages"
}

# need_toolchains LIST FOLDER
need_toolchains() {
    local conda words
    conda=$(type -P micromamba mamba conda | head -n 1) || true
    [[ $conda ]] || die "--toolchains needs micromamba, mamba or conda on PATH, to install compilers."
    mkdir -p "$2"
    while read -ra words -u 3; do
        [[ ${words[0]:-#} != '#'* ]] || continue
        need_toolchain "$conda" "$2/${words[0]}" "${words[@]:1}"
    done 3<"$1"
    export JUPYTER_CUDA_TEST_TOOLCHAINS=$2 JUPYTER_CUDA_TEST_CONDA=$conda
}

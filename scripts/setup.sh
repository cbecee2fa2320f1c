# shellcheck shell=bash
# The set-up that the other scripts share. Each step is skipped when it has nothing to do.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
venv=$root/.venv
jobs=$(nproc)
# A test spends a part of its time waiting for a kernel to start or stop.
export pytest_parallel="-n $((jobs + 1)) --dist worksteal"

build_packages=(build-essential autoconf automake pkg-config libzmq3-dev libjansson-dev libssl-dev
    libpng-dev python3 python3-venv)
# For the CPU device, the older Thrust, a fast BLAS and an FFT; JPEG for nb_load; and the debugger.
# Not every release has them.
optional_packages=(libthrust-dev libopenblas0-pthread libeigen3-dev libjpeg-dev libexif-dev gdb)

say() { printf '==> %s\n' "$*" >&2; }
die() {
    printf '%s\n' "$*" >&2
    exit 1
}

is_installed() { [[ $(dpkg-query -W -f='${Status}' "$1" 2>/dev/null) == *' installed' ]]; }
is_available() { [[ $(apt-cache policy "$1" 2>/dev/null) =~ Candidate:\ [0-9] ]]; }

as_root() {
    if ((EUID == 0)); then "$@"; else sudo "$@"; fi
}

may_install() {
    local answer
    ((EUID == 0)) && return
    printf 'These system packages are missing: %s\nInstall them with sudo apt-get? [y/N] ' "$*" >&2
    read -r answer && [[ $answer == [yY]* ]]
}

# need_packages [PACKAGE...]: those given, and those that the build needs.
need_packages() {
    local package missing=() wanted=() asked
    asked=$root/_build/offered-$(cksum <<<"${optional_packages[*]}" | cut -d' ' -f1)
    if ! command -v dpkg-query >/dev/null; then
        say "Not Debian or Ubuntu, so the equivalents of these must be there: ${build_packages[*]} $*"
        return
    fi
    for package in "${build_packages[@]}" "$@"; do
        is_installed "$package" || missing+=("$package")
    done
    for package in "${optional_packages[@]}"; do
        is_installed "$package" || [[ -e $asked ]] || wanted+=("$package")
    done
    ((${#missing[@]} + ${#wanted[@]})) || return 0

    if may_install "${missing[@]}" "${wanted[@]}"; then
        say "Installing system packages"
        as_root apt-get update -qq
        for package in "${wanted[@]}"; do
            if LC_ALL=C is_available "$package"; then missing+=("$package"); fi
        done
        as_root env DEBIAN_FRONTEND=noninteractive \
            apt-get install -y -qq --no-install-recommends "${missing[@]}" >/dev/null
    elif ((${#missing[@]})); then
        die $'\n'"Install them, then run this again: sudo apt-get install ${missing[*]}"
    fi
    mkdir -p "${asked%/*}" && touch "$asked"
}

# need_python REQUIREMENTS_FILE: installs it into the local environment.
need_python() {
    local stamp
    stamp=$venv/.installed-$(cksum <"$1" | cut -d' ' -f1)
    [[ -e $stamp ]] && return
    say "Installing Python packages into .venv"
    [[ -x $venv/bin/pip ]] || python3 -m venv "$venv"
    "$venv/bin/python" -m pip install --quiet --disable-pip-version-check -r "$1"
    touch "$stamp"
}

# The package's own needs are large, and serve only its Python half.
need_cccl() {
    local wanted
    wanted=$(grep -o 'cuda-cccl==[0-9.]*' "$root/pyproject.toml")
    [[ -e $venv/.installed-$wanted ]] && return
    say "Installing CCCL's headers into .venv"
    "$venv/bin/python" -m pip install --quiet --disable-pip-version-check --no-deps "$wanted" &&
        touch "$venv/.installed-$wanted"
}

# Debian packages Chromium. Ubuntu has it only as a snap, so elsewhere Playwright fetches its own.
need_browser() {
    if command -v chromium >/dev/null; then
        return
    elif grep -qsx 'ID=debian' /etc/os-release; then
        need_packages chromium fonts-dejavu-core
    else
        "$venv/bin/playwright" install chromium
    fi
}

# Debian's is for the CPU alone. PyPI's takes 5 GB, with all of CUDA's libraries.
need_pytorch() {
    if grep -qsx 'ID=debian' /etc/os-release; then
        need_packages python3-torch python3-ipykernel
    else
        "$venv/bin/python" -m pip install --quiet --disable-pip-version-check torch
    fi
}

# MPI, Slurm, and what nbconvert needs short of TeX. The tests start daemons of their own.
need_other_tools() {
    need_packages openmpi-bin libopenmpi-dev slurmctld slurmd slurm-client munge iproute2 \
        pandoc librsvg2-bin
}

# build NAME [CONFIGURE_OPTION...]: builds in _build/NAME.
build() {
    local folder=$root/_build/$1
    shift
    [[ -x $root/configure ]] || (cd "$root" && autoreconf --install 2>&1 | sed '/installing/d' >&2)
    mkdir -p "$folder"
    if [[ ! -e $folder/Makefile || $(cat "$folder/options" 2>/dev/null) != "$*" ]]; then
        say "Building in ${folder#"$root"/}"
        (cd "$folder" && ../../configure --quiet PYTHON="$venv/bin/python" "$@" && make -s clean) >&2
        printf '%s' "$*" >"$folder/options"
    fi
    make -s -C "$folder" -j"$jobs" V=0 >"$folder/make.log" || die "The build failed."
}

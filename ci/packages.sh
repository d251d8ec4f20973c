# shellcheck shell=bash
# The Debian and Ubuntu packages that clvet needs, and a function that installs those missing.

# shellcheck disable=SC2034
{
    BUILD_PACKAGES=(gcc libc6-dev make cmake pkgconf ocl-icd-opencl-dev opencl-c-headers
        libglib2.0-dev libjansson-dev libyaml-dev llvm-dev)
    RUN_PACKAGES=(pocl-opencl-icd oclgrind clang python3-jinja2)
    TEST_PACKAGES=(libcmocka-dev python3-pytest python3-yaml python3-jsonschema python3-cmarkgfm
        python3-numpy python3-pyopencl python3-mako
        git g++ ninja-build dpkg-dev file man-db)
}

install_packages() {
    local package missing=() as_root=()
    for package in "$@"; do
        if [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) != installed ]]; then
            missing+=("$package")
        fi
    done
    ((${#missing[@]})) || return 0

    if ! command -v apt-get >/dev/null; then
        echo "This is not Debian or Ubuntu. Install the equivalents of: ${missing[*]}" >&2
        echo "Then run: cmake -S . -B build && cmake --build build" >&2
        return 2
    fi
    ((EUID == 0)) || as_root=(sudo)
    echo "About to install with apt-get: ${missing[*]}"
    "${as_root[@]}" apt-get update -qq
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
        apt-get install -y -qq --no-install-recommends "${missing[@]}" >/dev/null
}

# Some releases, such as Debian 13, have no Oclgrind, and clvet can do without it.
install_missing() {
    local package needed=()
    for package in "$@"; do
        [[ $package == oclgrind ]] || needed+=("$package")
    done
    install_packages "${needed[@]}"

    if ((${#needed[@]} == $#)) || command -v oclgrind >/dev/null; then
        return 0
    elif apt-get install --simulate oclgrind >/dev/null 2>&1; then
        install_packages oclgrind
    else
        echo "Oclgrind is not installed, and apt offers none. Only the virtual GPU will audit."
    fi
}

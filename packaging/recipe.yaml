# packaging/build gives rattler-build this recipe, with an installation of gridscope beside it.
package:
  name: gridscope
  version: ${{ env.get("GRIDSCOPE_VERSION") }}

source:
  path: installed
  use_gitignore: false

build:
  script: cp -R bin lib libexec share "$PREFIX"
  # The programs find their libraries and files from their own place.
  dynamic_linking:
    binary_relocation: false
  prefix_detection:
    ignore: true

requirements:
  run:
    - __glibc >=2.34

about:
  summary: See how CUDA threads map onto data, and what is wrong with a kernel

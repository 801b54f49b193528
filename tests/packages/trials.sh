# What tools/try_packages runs where the checkout is out of reach. The packages and the examples lie beside it.
# shellcheck shell=bash
set -euo pipefail
here=$(dirname "$(readlink -f "$0")")

# try TRIAL FOLDER: runs a function in an empty folder, with the command of that installed tree first on the PATH.
try() {
  local folder
  folder=$(mktemp -d -p "$here")
  mkdir "$folder/empty"
  if PATH=$2/bin:$PATH bash -xeuo pipefail -c "cd '$folder/empty'; here='$here'; $(declare -f "$1"); $1" &>"$folder/log"; then
    echo "passed: $1, from $2"
  else
    cat "$folder/log" && echo "FAILED: $1, from $2" && exit 1
  fi
}

no_driver() {
  sphagnum run "$(sphagnum examples)/dam_break_2d.yaml" 2>error && exit 1
  grep "install your GPU's driver, or pocl-opencl-icd" error
}

no_driver_in_python() {
  python -c "import sphagnum as s; s.Simulation(s.examples() / 'dam_break_2d.yaml')" 2>error && exit 1
  grep "install your GPU's driver, or pocl-opencl-icd" error
}

dam_break() {
  sphagnum run "$(sphagnum examples)/dam_break_2d.yaml" --set across=15
  grep '"status": "done"' out/dam_break_2d/run.json
  test "$(grep -c DataSet out/dam_break_2d/water.pvd)" = 46
  # A mesh and a checkpoint need the libraries that a dam break leaves idle.
  sphagnum run "$(sphagnum examples)/floating_hull.yaml" --time-limit 0s
  ls out/floating_hull/checkpoints/*.h5
}

new_term_and_kernel() {
  for form in term kernel; do
    sphagnum new $form mine_$form
    sphagnum test mine_$form
  done
}

new_cpp() {
  sphagnum new cpp mine
  cmake -S mine -B mine/build
  cmake --build mine/build
  sphagnum test mine
  # Python must share its copy of the libraries with the plugin.
  if [[ -e $(dirname "$(command -v sphagnum)")/activate ]]; then
    python -c "import sphagnum; assert sphagnum.Simulation('mine/scene.yaml').run()"
  fi
}

in_python() {
  python "$here/examples/python/sweep.py" 0.1
  test -s sweep.png
  python -c "
import importlib.resources, ssl, sphagnum
assert sphagnum.KDTree([[0, 0], [3, 4]]).query([3, 0], 2)[0].tolist() == [3, 4]
assert sphagnum.estimate_scene(sphagnum.examples() / 'dam_break_2d.yaml', trial=False).steps > 0
assert all((importlib.resources.files(sphagnum) / name).is_file() for name in ('py.typed', '_native.pyi'))"
}

no_view() {
  sphagnum run "$(sphagnum examples)/dam_break_2d.yaml" --set across=5
  sphagnum report out/dam_break_2d 2>error && exit 1
  grep -F '[view]' error
}

study_and_report() {
  sphagnum study "$(sphagnum examples)/dam_break_2d.yaml" --vary across=5,10,20 --measure 'front=last(totals.max_x)'
  sphagnum report out/dam_break_2d_study
  grep 'converges with order' out/dam_break_2d_study/report.html >/dev/null
  sphagnum movie out/dam_break_2d_study/across=20
  timeout 60 sphagnum view out/dam_break_2d_study/across=20 --port 0 >address &
  until grep http address || ! kill -0 $!; do sleep 1; done
  for part in '' static/view.js plotly.js picture; do
    python3 -c "import sys, urllib.request; urllib.request.urlopen(sys.argv[1])" "$(grep -o 'http[^ ]*' address)$part"
  done
  kill $!
}

hosts() {
  local scene
  scene=$(sphagnum examples)/dam_break_2d.yaml
  export PKG_CONFIG_PATH=$(dirname "$(command -v sphagnum)")/../lib/pkgconfig
  # shellcheck disable=SC2046
  cc "$here/examples/embedding/smallest_host.c" $(pkg-config --cflags --libs sphagnum) -o smallest_host
  ./smallest_host "$scene" water
  cmake -S "$here/examples/embedding" -B build
  cmake --build build
  build/spring_gate
}

install() {
  DEBIAN_FRONTEND=noninteractive apt-get -qq install --no-install-recommends "$@" &>"$here/apt.log" ||
    { cat "$here/apt.log" && exit 1; }
}

# Each step installs the least that the next trials need, so that nothing hides a library that a package lacks.
new_system() {
  mkdir /opt/archive
  tar -xf "$here"/dist/*.tar.gz --strip-components=1 -C /opt/archive
  python3 -m venv /opt/wheel
  /opt/wheel/bin/pip install --quiet --no-index --find-links "$here/wheels" "$here"/dist/*.whl
  for tree in /opt/archive /opt/wheel/lib/python*/site-packages/sphagnum; do
    grep -q Kitware "$tree"/share/doc/sphagnum/bundled/libvtk9*/copyright
  done
  try no_driver /opt/archive
  try no_driver /opt/wheel
  try no_driver_in_python /opt/wheel
  apt-get --simulate install --no-install-recommends "$here"/dist/*.deb | grep '^Inst pocl-opencl-icd'

  install pocl-opencl-icd
  for trial in dam_break new_term_and_kernel; do
    try $trial /opt/archive
    try $trial /opt/wheel
  done
  try in_python /opt/wheel
  for tree in /opt/archive /opt/wheel; do try no_view $tree; done

  install libegl1 libgl1-mesa-dri
  /opt/wheel/bin/pip install --quiet --no-index --find-links "$here/wheels" 'sphagnum[view]'
  try study_and_report /opt/wheel
  SPHAGNUM_PYTHON=/opt/wheel/bin/python try study_and_report /opt/archive

  install cmake g++ make pkgconf
  try new_cpp /opt/wheel
  for trial in new_cpp hosts; do try $trial /opt/archive; done

  rm -r /opt/archive /opt/wheel
  install "$here"/dist/*.deb
  for trial in dam_break new_term_and_kernel new_cpp hosts; do try $trial /usr; done
}

environment() {
  for trial in dam_break new_term_and_kernel new_cpp in_python; do try $trial "$1"; done
}

"$@"

# tools/manual builds this. docs/index.md has the same arrangement, for those who read the repository.
site_name: Sphagnum
site_dir: build/manual
# So that the site can be opened from the disk.
use_directory_urls: false

theme:
  name: material
  # The theme's own fonts would come from the network.
  font: false
  palette: {primary: teal, accent: teal}
  features: [content.code.copy, navigation.footer, navigation.sections]
extra: {generator: false}
extra_css: [manual.css]

hooks: [tools/manual_hook.py]
markdown_extensions:
  - pymdownx.arithmatex: {generic: true, inline_syntax: [dollar], block_syntax: [dollar]}
  - pymdownx.highlight
  - pymdownx.superfences
  - toc:
      permalink: true
      # GitHub's anchors, so that one link serves both.
      slugify: !!python/object/apply:pymdownx.slugs.slugify {kwds: {case: lower}}

validation:
  omitted_files: warn
  absolute_links: warn
  unrecognized_links: warn
  anchors: warn

nav:
  - Overview: index.md
  - Installing: install.md
  - Gallery: gallery.md
  - Lessons:
      - 1. Your first run: first_run.md
      - 2. Your first scene: first_scene.md
      - 3. A dike, from sketch to report: dike_lesson.md
      - 4. Your own physics: tutorial.md
      - 5. A paper as files: paper_lesson.md
  - How-to:
      - Walls and bodies: solids.md
      - Joints and moorings: joints.md
      - Elastic solids and soil: deformables.md
      - Finer particles where they matter: refinement.md
      - CAD meshes: meshes.md
      - Terrain and time series: sites.md
      - Inlets and outlets: openings.md
      - Waves: waves.md
      - Viscous flow: viscous.md
      - Air, water and surface tension: fluids.md
      - Measurements: measurements.md
      - Views, movies and reports: view.md
      - Studies: studies.md
      - Checkpoints and failures: checkpoints.md
      - Running under MPI: ranks.md
      - Checking terms: checker.md
      - Regression tests: testing.md
      - Python: python.md
      - C++ and C: embedding.md
  - Reference:
      - Scenes and the command: scenes.md
      - All keys: reference.md
      - Output files: output.md
      - The scheme flow: flow.md
      - The scheme wcsph: wcsph.md
      - The scheme isph: isph.md
      - The scheme gas: gas.md
      - Terms and formulas: terms.md
      - Kernels, radii and frozen pairs: neighbors.md
      - Scheme files: schemes.md
      - Kernel and C++ plugins: plugins.md
      - Spatial toolkit: toolkit.md
      - Performance: performance.md
      - Glossary: glossary.md
  - Theory:
      - Equations: equations.md
      - Validation: validation.md
      - Architecture: architecture.md
  - Contributing: repository/CONTRIBUTING.md

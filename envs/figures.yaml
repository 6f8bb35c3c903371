# Written from pyproject.toml by `make generated`.
channels:
- conda-forge
dependencies:
- python=3.11.14
- pip
- pip:
  - jinja2==3.1.6
  - matplotlib==3.11.2
  - numpy==2.4.6
  - pandas==2.3.3
  - periodictable==2.1.0
  - pyarrow==27.0.0
  - pydantic==2.14.4
  - pyyaml==6.0.5

# Written from pyproject.toml by `make generated`.
channels:
- conda-forge
dependencies:
- python=3.11.14
- pip
- pip:
  - charset-normalizer==3.5.3
  - clevercsv==0.8.5
  - joblib==1.6.0
  - numpy==2.4.6
  - pandas==2.3.3
  - periodictable==2.1.0
  - pyarrow==27.0.0
  - pydantic==2.14.4
  - python-calamine==0.12.0
  - scipy==1.17.1

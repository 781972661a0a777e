name: regression-course
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.15
  - pip
  # conda-forge has no pandas, SciPy or scikit-learn for Python 3.15.
  - pip:
      - -r requirements.txt

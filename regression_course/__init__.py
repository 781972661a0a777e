"""The code behind the notebooks of the regression course."""

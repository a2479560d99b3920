"""Fair representations: section 4 of Agarwal and Deshpande, and equalized odds."""

"""The network of the CAPE paper. M_H2F and M_W2F are two trainings of it."""

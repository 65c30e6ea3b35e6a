"""The shipped M_H2F and M_W2F: small networks over the objects of frozen detectors."""

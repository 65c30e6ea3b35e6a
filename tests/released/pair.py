"""What a checkpoint of the shipped pair's kind computes, by the release's code or by today's."""

import zlib

import numpy as np
import torch

from cape_model import Line
from cape_model.models.pair.inputs import line_inputs, stacked
from cape_model.models.pair.store import load_pair


def log_odds(run, column_names):
    """Of four objects, for each line. The columns are seeded, and a fifth are not measured."""
    columns = {}
    for name in column_names:
        values = np.random.RandomState(zlib.crc32(name.encode())).uniform(0, 1, 4)
        columns[name] = np.where(values < 0.2, np.nan, values)
    scene = stacked([columns], 4)
    inputs = (torch.tensor(line_inputs(scene, line)).float() for line in (Line.H2F, Line.W2F))
    with torch.no_grad():
        is_object, is_faceless = torch.ones(1, 4, dtype=torch.bool), torch.tensor([False])
        return load_pair(run).networks(*inputs, is_object, is_faceless).objects[0].tolist()

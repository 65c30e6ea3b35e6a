"""Refits the gestures that `cape synth` draws from.

python -m cape_model.lab.aim.fit_gesture_shapes GESTURES
"""

import json
import sys
from pathlib import Path

import numpy as np
from scipy.cluster.vq import kmeans2

from cape_model.core.geometry import Array
from cape_model.datasets.gestures import FITTED, real_shapes

_CLUSTERS = 12


def fit_shapes(shapes: Array) -> list[dict[str, object]]:
    """Summarise shapes as a mixture of Gaussians."""
    _, labels = kmeans2(shapes / shapes.std(axis=0), _CLUSTERS, minit="++", seed=0)
    return [
        {
            "count": len(members),
            "mean": members.mean(axis=0).round(3).tolist(),
            "cholesky": np.linalg.cholesky(np.cov(members.T)).round(3).tolist(),
        }
        for members in (shapes[labels == label] for label in range(_CLUSTERS))
        if len(members) > 2 * shapes.shape[1]
    ]


if __name__ == "__main__":
    credit = "Fitted to YouRefIt's training split (Chen et al. 2021; keypoints by Li et al. 2023)."
    mixture = fit_shapes(real_shapes(Path(sys.argv[1]), "train"))
    FITTED.write_text(
        json.dumps({"credit": credit, "mixture": mixture}, separators=(",", ":")) + "\n"
    )

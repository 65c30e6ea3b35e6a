"""Refits the gestures that `cape synth` draws from.

python -m cape_model.lab.aim.fit_gesture_shapes GESTURES
"""

import json
import sys
from pathlib import Path

from cape_model.datasets.gestures import FITTED, fit_shapes, real_shapes

if __name__ == "__main__":
    credit = "Fitted to YouRefIt's training split (Chen et al. 2021; keypoints by Li et al. 2023)."
    mixture = fit_shapes(real_shapes(Path(sys.argv[1]), "train"))
    FITTED.write_text(
        json.dumps({"credit": credit, "mixture": mixture}, separators=(",", ":")) + "\n"
    )

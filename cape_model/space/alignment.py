"""Whether the steps in a depth image lie on the edges of the picture.

Both are reduced to a field of edge directions. The depth's field is then slid over the picture's,
at several zooms and mirrored. Aligned depth fits best where it is.
"""

from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray
from scipy import fft, ndimage

from cape_model.core.geometry import Size
from cape_model.core.images import Pixels

Field = NDArray[Any]

# These are set, not fitted.
_CELLS = 160  # Along the longer side of the grid on which both are compared.
_ZOOMS = 1.07 ** np.arange(-9, 10)  # A depth camera's view is up to 1.8 times as wide or narrow.
_REACH = 32  # Cells by which the depth is slid each way.
_NEAR = 2  # Cells. Aligned depth is off by this much.
_STEP = 0.01  # The share by which depth changes across a cell at a clear step.
_CONTRAST = 10.0  # Of 255, across a cell at a clear edge.

# These were chosen on the floor bag and on every second scene of the `tabletop` set. The first
# three are fits, in standard deviations of the fit over all places.
_AGREES, _FITS_ELSEWHERE, _BEYOND_DOUBT = 4.5, 6.0, 7.5
_WORSE = 0.55  # The share of the best fit under which the depth is out of place.
_FEWEST_STEPS = 60.0  # The field's energy. One straight step would fit any straight edge.


class EdgeFit:
    """How well a depth image of any resolution fits a picture."""

    def __init__(self, metres: Field, image: Pixels) -> None:
        scale = _CELLS / max(image.shape[:2])
        size = max(round(image.shape[1] * scale), 8), max(round(image.shape[0] * scale), 8)
        self._padded = [fft.next_fast_len(side + _REACH) for side in size[::-1]]
        self._spectrum = fft.fft2(_colour_edges(image, size), self._padded)
        self._steps = _depth_steps(metres, size)
        fits, middle = self._slid(self._steps), np.s_[_REACH - _NEAR : _REACH + _NEAR + 1]
        self._chance = max(float(fits.std()), 1e-3)
        self.in_place = float(fits[middle, middle].max()) / self._chance

    def agrees(self) -> bool:
        """Say whether the picture bears the depth out, which a bare wall cannot."""
        return self.in_place >= _AGREES and not self.is_better_elsewhere()

    def is_better_elsewhere(self) -> bool:
        """Say whether the picture shows that the depth is out of place."""
        steps = self._steps
        if self.in_place >= _BEYOND_DOUBT or np.linalg.norm(steps) ** 2 < _FEWEST_STEPS:
            return False
        mirrored = steps[:, ::-1].conj(), steps[::-1].conj(), steps[::-1, ::-1]
        others = [*(_zoomed(steps, zoom) for zoom in _ZOOMS), *mirrored]
        best = max(float(self._slid(other).max()) for other in others) / self._chance
        return best >= _FITS_ELSEWHERE and self.in_place < _WORSE * best

    def _slid(self, steps: Field) -> Field:
        """Return the correlation at each shift, with no shift in the middle."""
        products = fft.ifft2(self._spectrum * fft.fft2(steps, self._padded).conj()).real
        near = np.roll(products, (_REACH, _REACH), (0, 1))[: 2 * _REACH + 1, : 2 * _REACH + 1]
        return near / max(float(np.linalg.norm(steps)), 1e-3)


def _zoomed(field: Field, zoom: float) -> Field:
    height, width = field.shape
    matrix = cv2.getRotationMatrix2D(((width - 1) / 2, (height - 1) / 2), 0, zoom)
    parts = cv2.warpAffine(np.dstack([field.real, field.imag]), matrix, (width, height))
    return parts[..., 0] + 1j * parts[..., 1]


def _colour_edges(image: Pixels, size: Size) -> Field:
    cells = cv2.resize(image, size, interpolation=cv2.INTER_AREA).astype(np.float32)
    cells = 16 * np.sqrt(cells)  # An edge between dark things counts too.
    return _directions(np.square(_gradient(cells)).mean(axis=-1), _CONTRAST)


def _depth_steps(metres: Field, size: Size) -> Field:
    cells = cv2.resize(metres.astype(np.float32), size, interpolation=cv2.INTER_NEAREST_EXACT)
    holes = ~(np.isfinite(cells) & (cells > 0))
    if holes.all():
        return np.zeros(size[::-1], np.complex64)
    gaps, nearest = ndimage.distance_transform_edt(holes, return_indices=True)
    slopes = _gradient(np.log(cells[tuple(nearest)]))
    # A floor's steady slope is no step.
    slopes -= cv2.medianBlur(slopes.real.copy(), 5) + 1j * cv2.medianBlur(slopes.imag.copy(), 5)
    return _directions(np.square(slopes) * (gaps <= 2), _STEP)


def _gradient(cells: Field) -> Field:
    across, down = (cv2.Sobel(cells, cv2.CV_32F, x, 1 - x, scale=1 / 8) for x in (1, 0))
    return across + 1j * down


def _directions(squares: Field, clear: float) -> Field:
    """A gradient's square, as a complex number, is the same from dark to light as the other way."""
    field = (squares / (np.abs(squares) + clear**2)).astype(np.complex64)
    return ndimage.gaussian_filter(field, 0.7) - ndimage.gaussian_filter(field, 4)

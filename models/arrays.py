"""Names for the array types that the models and the trainer pass around."""

import numpy as np
from numpy.typing import NDArray

Flags = NDArray[np.bool_]
Bytes = NDArray[np.uint8]
Codes = NDArray[np.uint32]
Keys = NDArray[np.uint64]
Ints = NDArray[np.int32]
Rows = NDArray[np.intp]
Weights = NDArray[np.float32]
Floats = NDArray[np.float64]

import numpy as np
from clvet_reference import reference


@reference
def softmax(x, n):
    powers = np.exp(x.astype(float) / np.sqrt(n))
    return powers / powers.sum(axis=-1, keepdims=True)

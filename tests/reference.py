"""The file format's meaning, written again for the autograd package. It shares no engine code."""

import autograd.numpy as np
from autograd import grad
from autograd.tracer import getval

ACTIVATIONS = {
    "sigmoid": lambda s: 0.5 + 0.5 * np.tanh(s / 2),
    "tanh": np.tanh,
    "relu": lambda s: np.where(s > 0, s, 0 * s),
    "leaky_relu": lambda s: np.where(s > 0, s, 0.01 * s),
    "identity": lambda s: s,
    "threshold": lambda s: 0 * s + (s > 0),
    "softmax": lambda s: np.exp(s) / np.sum(np.exp(s), axis=1, keepdims=True),
    "radial": lambda s: s,
    "gaussian": lambda s: np.exp(-s),
    "max": lambda s: s,
}


def unit_sum(name, written, row, values):
    there = [n for n, weight in enumerate(written) if weight is not None]
    w, h = row[there], values[:, there]
    if name == "max":
        return (w * h)[range(len(h)), np.argmax(getval(w * h), axis=1)]
    return np.sum((h - w) ** 2 if name in ("radial", "gaussian") else w * h, axis=1)


def layer_pass(layer, matrix, shift, values):
    kind = layer["activation"]
    names = kind if isinstance(kind, list) else [kind] * len(matrix)
    units = [unit_sum(name, layer["weights"][n], matrix[n], values) for n, name in enumerate(names)]
    sums = np.stack(units, axis=1) + shift
    if names[0] == "softmax":
        return sums, ACTIVATIONS["softmax"](sums)
    return sums, np.stack([ACTIVATIONS[name](sums[:, n]) for n, name in enumerate(names)], axis=1)


def table(rows):
    return np.nan_to_num(np.array(rows, dtype=float))


def with_gaps(matrix, layer):
    return np.where(np.isnan(np.array(layer["weights"], dtype=float)), None, matrix).tolist()


def run(document, weights, biases, nudges):
    rows = slice(None) if "example" not in document else [document["example"]]
    y, t = (np.array(document[key], dtype=float)[rows] for key in ("inputs", "targets"))
    sums, outputs, inputs = [], [], y
    for layer, matrix, bias, nudge in zip(document["layers"], weights, biases, nudges, strict=True):
        skipping = [[inputs, *outputs][n] for n in layer.get("skip_from", [])]
        s, y = layer_pass(layer, matrix, bias + nudge, np.concatenate([*skipping, y], axis=1))
        sums.append(s)
        outputs.append(y)
    if document["loss"] != "cross_entropy":
        factor = {"half_squared": 0.5, "squared": 1, "mean_squared": 1 / t.size}[document["loss"]]
        error = factor * np.sum((t - y) ** 2)
    elif layer["activation"] == "softmax":
        error = -np.sum(t * np.log(y))
    else:
        error = np.sum(np.logaddexp(0, sums[-1]) - t * sums[-1])
    return error, sums, outputs


def step(document):
    """What `backprop-lab step --json` should print."""
    layers, rate = document["layers"], document["learning_rate"]
    weights = [table(layer["weights"]) for layer in layers]
    biases = [
        np.array(layer["bias"] or [0] * len(layer["weights"]), dtype=float) for layer in layers
    ]
    error, sums, outputs = run(document, weights, biases, [0] * len(layers))
    nudges = [np.zeros_like(s) for s in sums]
    by_weight, by_bias, deltas = grad(lambda p: run(document, *p)[0])((weights, biases, nudges))

    def moved(n, key, old, gradient):
        previous = document["previous_change"][n][key] if "previous_change" in document else 0
        return old - rate * gradient + document.get("momentum", 0) * table(previous)

    results = []
    for n, layer in enumerate(layers):
        weights[n] = moved(n, "weights", weights[n], by_weight[n])
        if layer["bias"] and document.get("train_bias", True):
            biases[n] = moved(n, "bias", biases[n], by_bias[n])
        results.append(
            {
                "sums": sums[n].tolist(),
                "outputs": outputs[n].tolist(),
                "deltas": deltas[n].tolist(),
                "gradient": with_gaps(by_weight[n], layer),
                "bias_gradient": layer["bias"] and by_bias[n].tolist(),
                "new_weights": with_gaps(weights[n], layer),
                "new_bias": layer["bias"] and biases[n].tolist(),
            }
        )
    after = run(document, weights, biases, nudges)[0]
    return {"error": error, "layers": results, "error_after": after}


def assert_same(actual, expected, tolerance=1e-9):
    if isinstance(expected, dict):
        assert list(actual) == list(expected)
        actual, expected = list(actual.values()), list(expected.values())
    if isinstance(expected, list):
        for one, other in zip(actual, expected, strict=True):
            assert_same(one, other, tolerance)
    elif expected is None:
        assert actual is None
    else:
        assert abs(actual - expected) <= tolerance * max(1, abs(expected))

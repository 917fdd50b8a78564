"""Trains a tiny Keras model with the verbosity that the first argument gives."""

import sys
import time

import keras
import numpy as np

x = np.random.default_rng(0).normal(size=(32, 4))
y = x.sum(axis=1)
model = keras.Sequential([keras.Input((4,)), keras.layers.Dense(1)])
model.compile("sgd", "mse")
pause = keras.callbacks.LambdaCallback(on_train_batch_end=lambda batch, logs: time.sleep(0.06))
verbose = int(sys.argv[1])
model.fit(x, y, batch_size=8, epochs=3, validation_data=(x, y), verbose=verbose, callbacks=[pause])
model.evaluate(x, y, batch_size=16, verbose=verbose)
model.predict(x, batch_size=4, verbose=verbose)

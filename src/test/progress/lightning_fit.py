"""Trains a tiny model with Lightning. The first argument picks its bar: tqdm or rich."""

import sys
import time

import lightning
import torch
from lightning.pytorch.callbacks import RichProgressBar, TQDMProgressBar


class Model(lightning.LightningModule):
    def __init__(self):
        super().__init__()
        self.layer = torch.nn.Linear(4, 1)

    def loss(self, batch):
        time.sleep(0.11)
        return self.layer(batch).square().mean()

    def training_step(self, batch):
        loss = self.loss(batch)
        self.log("train_loss", loss, prog_bar=True)
        return loss

    def validation_step(self, batch):
        self.log("val_loss", self.loss(batch), prog_bar=True)

    def configure_optimizers(self):
        return torch.optim.SGD(self.parameters(), lr=0.1)


def batches(count):
    return torch.utils.data.DataLoader(torch.randn(count * 2, 4), batch_size=2)


bar = {"tqdm": TQDMProgressBar, "rich": RichProgressBar}[sys.argv[1]]()
trainer = lightning.Trainer(max_epochs=2, logger=False, enable_checkpointing=False, callbacks=[bar])
trainer.fit(Model(), batches(4), batches(3))

"""Trains a tiny GPT-2 with Hugging Face's Trainer. The argument no_bar turns its bars off."""

import sys
import tempfile
import time

from datasets import Dataset
from transformers import GPT2Config, GPT2LMHeadModel, Trainer, TrainingArguments

rows = Dataset.from_dict({"input_ids": [[n % 16] * 8 for n in range(16)]})
rows = rows.map(lambda row: {"labels": row["input_ids"]})
config = GPT2Config(
    vocab_size=16, n_positions=8, n_embd=8, n_layer=1, n_head=1, bos_token_id=0, eos_token_id=0
)
model = GPT2LMHeadModel(config)
model.register_forward_hook(lambda *_: time.sleep(0.11))
with tempfile.TemporaryDirectory() as output:
    arguments = TrainingArguments(
        output_dir=output,
        num_train_epochs=2,
        per_device_train_batch_size=4,
        per_device_eval_batch_size=3,
        logging_steps=2,
        eval_strategy="epoch",
        report_to=[],
        use_cpu=True,
        disable_tqdm="no_bar" in sys.argv,
    )
    Trainer(model, arguments, train_dataset=rows, eval_dataset=rows).train()

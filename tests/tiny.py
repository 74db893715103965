"""Tiny random models and invented corpora, so that logic is tested without any download."""

import json
import zipfile

import torch
import transformers
from tokenizers import Tokenizer, decoders, models, pre_tokenizers, processors, trainers

from core.data import teaching
from core.data.rows import EMOTIONS
from core.emotion.conventions import CONVENTIONS
from core.sentiment import verbalizer

SIZES = {"hidden_size": 32, "intermediate_size": 64, "num_hidden_layers": 2}


def build_bases(folder):
    """A base model of each kind, by role."""
    torch.manual_seed(0)
    tokenizer = _trained_tokenizer()
    shared = {"vocab_size": tokenizer.get_vocab_size(), "pad_token_id": 1, "eos_token_id": 2}
    attention = shared | SIZES | {"num_attention_heads": 4, "initializer_range": 0.2}
    t5 = transformers.T5Config(
        **shared,
        d_model=32,
        d_kv=8,
        d_ff=64,
        num_layers=1,
        num_heads=4,
        decoder_start_token_id=1,
        feed_forward_proj="gated-gelu",
    )
    roberta = transformers.RobertaConfig(**attention, max_position_embeddings=514)
    stacks = {"layers": 1, "attention_heads": 4, "ffn_dim": 64}
    halves = {f"{half}_{key}": stacks[key] for half in ("encoder", "decoder") for key in stacks}
    bart = transformers.BartConfig(**shared, **halves, d_model=32, init_std=0.5)
    built = {
        "seq2seq": (transformers.T5ForConditionalGeneration(t5), "$A </s>"),
        "masked": (transformers.RobertaForMaskedLM(roberta), "<s> $A </s>"),
        "embedder": (transformers.RobertaModel(roberta), "<s> $A </s>"),
        "causal": (
            transformers.LlamaForCausalLM(
                transformers.LlamaConfig(**attention, max_position_embeddings=8192)
            ),
            "<s> $A",
        ),
        "bart": (transformers.BartForConditionalGeneration(bart), "<s> $A </s>"),
    }
    for name, (model, template) in built.items():
        model.save_pretrained(folder / name)
        tokenizer.post_processor = processors.TemplateProcessing(
            template, special_tokens=[("<s>", 0), ("</s>", 2)]
        )
        transformers.PreTrainedTokenizerFast(
            tokenizer_object=tokenizer,
            bos_token="<s>",
            pad_token="<pad>",
            eos_token="</s>",
            unk_token="<unk>",
            mask_token="<mask>",
            model_max_length=512,
        ).save_pretrained(folder / name)
    return {name: folder / name for name in built}


def _trained_tokenizer():
    words = verbalizer.flatten(verbalizer.default_words())
    words += [label for conventions in CONVENTIONS.values() for label in conventions.labels]
    texts = [row.text for row in teaching.sentences("dev")] + [" " + " ".join(words)] * 50
    tokenizer = Tokenizer(models.BPE())
    tokenizer.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
    tokenizer.decoder = decoders.ByteLevel()
    trainer = trainers.BpeTrainer(
        vocab_size=1200,
        special_tokens=["<s>", "<pad>", "</s>", "<unk>", "<mask>"],
        initial_alphabet=pre_tokenizers.ByteLevel.alphabet(),
        show_progress=False,
    )
    tokenizer.train_from_iterator(texts, trainer)
    return tokenizer


def build_corpora(folder):
    """Each public corpus's file layout, filled with the project's own rows."""

    def write(name, content):
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(content, "utf-8")

    rows = [
        row for row in teaching.sentences("dev") if row.target and not set(row.text) & set('<&"')
    ]
    for stem, initial in (("Restaurants", "r"), ("Laptops", "l")):
        ids = [
            id_[1:-2] for id_ in teaching.semeval_steps() if id_[0] == initial and id_[-1] == "0"
        ]
        sentences = "".join(
            f'<sentence id="{id_}"><text>{row.text}</text><aspectTerm term="{row.target}" '
            f'polarity="{row.label}" from="{(start := row.text.index(row.target))}" '
            f'to="{start + len(row.target)}" implicit_sentiment="True"/></sentence>'
            for id_, row in zip(ids, rows[:80], strict=False)
        )
        for part in ("Train_v2", "Test_Gold"):
            write(
                f"semeval14/{stem}_{part}_Implicit_Labeled.xml",
                f"<sentences>{sentences}</sentences>",
            )

    dialogues = teaching.dialogues("dev")
    parts = {"train": dialogues[:30], "dev": dialogues[30:34], "test": dialogues[34:38]}
    daily = []
    for split, part in parts.items():
        lines = [
            f'"{turn.text.replace(chr(34), "")}",{turn.speaker},{turn.label},{number}'
            for number, dialogue in enumerate(part)
            for turn in dialogue.turns
        ]
        write(
            f"meld/{split}_sent_emo.csv",
            "\n".join(["Utterance,Speaker,Emotion,Dialogue_ID", *lines]),
        )
        emory = dict(zip(EMOTIONS, CONVENTIONS["emorynlp"].labels, strict=True))
        scenes = (
            "\n".join(f"{t.speaker}\t{t.text}\t{emory[t.label]}" for t in d.turns) for d in part
        )
        write(f"emorynlp/EMORY_{split}.txt", "\n\n".join(scenes))
        daily += [
            {
                "data_split": split.replace("dev", "validation"),
                "dialogue_id": dialogue.id,
                "turns": [
                    {"speaker": "user", "utterance": turn.text, "emotion": "no emotion"}
                    for turn in dialogue.turns
                ],
            }
            for dialogue in part
        ]
    (folder / "dailydialog").mkdir()
    with zipfile.ZipFile(folder / "dailydialog" / "data.zip", "w") as archive:
        archive.writestr("data/dialogues.json", json.dumps(daily))

    write(
        "atomic/train_x.tsv",
        "prefix\tinput_text\ttarget_text\n"
        "xReact\tPersonX oils a squeaky gate\tsatisfied\n"
        "oReact\tPersonX oils a squeaky gate\tnone\n"
        "xIntent\tPersonX hides the last biscuit\tto eat it later\n",
    )
    write("atomic/BART-atomic_2020.json", json.dumps({"head": "PersonX hides the last biscuit"}))
    write(
        "atomic/v4_atomic_dev.csv",
        'event,xIntent,xReact,oReact\nPersonX folds a paper boat,[],"[""playful""]",[]\n',
    )
    return folder

//! Holds the shipped network, which multiplies bytes, against candle's BERT, which multiplies floats.

use std::collections::HashMap;
use std::path::Path;

use candle_core::{DType, Device, Tensor};
use serde_json::json;

use super::*;

/// Writes the shipped model as a folder in the standard layout, with the tensors that `keeps` accepts.
fn write_standard(folder: &Path, model_type: &str, keeps: fn(&str) -> bool) -> Result<(), Error> {
    let stored = candle_core::safetensors::load_buffer(WEIGHTS, &Device::Cpu)?;
    let mut tensors = HashMap::<String, Tensor>::new();
    for (name, tensor) in &stored {
        let mut values = tensor.to_dtype(DType::F32)?;
        if let Some(steps) = stored.get(&format!("{name}_step")) {
            values = (values - 128.0)?.broadcast_mul(&steps.to_dtype(DType::F32)?)?;
        }
        let name = name.strip_prefix("encoder.").map_or(format!("reader.{name}"), str::to_owned);
        tensors.extend(keeps(&name).then_some((name, values)));
    }
    candle_core::safetensors::save(&tensors, folder.join("model.safetensors"))?;
    let config = json!({
        "model_type": model_type, "vocab_size": Splitter::load(TOKENIZER)?.vocabulary(),
        "hidden_size": 384, "num_hidden_layers": 6, "num_attention_heads": 12,
        "intermediate_size": 1536, "hidden_act": "gelu", "hidden_dropout_prob": 0.1,
        "max_position_embeddings": MAX_TOKENS, "type_vocab_size": 2, "initializer_range": 0.02,
        "layer_norm_eps": 1e-12, "pad_token_id": 0,
    });
    std::fs::write(folder.join("config.json"), config.to_string())?;
    Ok(std::fs::write(folder.join("tokenizer.json"), TOKENIZER)?)
}

#[test]
fn the_same_weights_in_the_standard_layout_read_alike() -> Result<(), Error> {
    let folder = tempfile::tempdir()?;
    write_standard(folder.path(), "bert", |_| true)?;
    let sentence = "If the tank isn't full, pump P-3 runs";
    let [own, standard] = [Model::shipped()?, Model::in_folder(folder.path())?];
    let tokens = own.splitter.split(sentence)?.tokens;
    let (got, wanted) =
        (own.network.encoder.forward(&tokens)?, standard.network.encoder.forward(&tokens)?);
    let energy = |tensor: &Tensor| tensor.sqr()?.sum_all()?.to_scalar::<f32>();
    let error = (energy(&(got - &wanted)?)? / energy(&wanted)?).sqrt();
    assert!(error < 0.05, "{error}");
    let [own, standard] = [own.read(sentence)?.finding, standard.read(sentence)?.finding];
    assert!(matches!(own, Finding::Conditional(_)));
    assert_eq!(format!("{own:?}"), format!("{standard:?}"));
    Ok(())
}

#[test]
fn a_bare_encoder_and_another_architecture_are_refused_with_the_cause() -> Result<(), Error> {
    let folder = tempfile::tempdir()?;
    let refusal = || Model::in_folder(folder.path()).err().unwrap().to_string();
    write_standard(folder.path(), "bert", |name| !name.starts_with("reader."))?;
    assert!(refusal().contains("train.py --encoder"));
    write_standard(folder.path(), "gpt2", |_| true)?;
    assert!(refusal().contains("\"gpt2\""));
    Ok(())
}

"""What all stages share: batches, sentences, tagsets, hashing and normalisation."""

"""From forms as people write them to the standard spellings by which they are looked up."""

"""The `news_nlp` pipeline."""

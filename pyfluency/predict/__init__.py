"""Running a trained model: features, forests, risks and what drove them."""

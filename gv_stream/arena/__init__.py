"""The application: the fold, the intake, the closer and replay."""

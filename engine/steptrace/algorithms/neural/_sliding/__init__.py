"""A window sliding over an image, as convolution and pooling both have it."""

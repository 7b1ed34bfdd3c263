"""What `fit_network` needs: self-play that labels positions, and gradient descent."""

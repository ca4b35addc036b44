"""Write a trained network as a bundle."""

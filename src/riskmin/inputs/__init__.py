"""The checks that turn what a caller passes into arrays that the fitters can trust."""

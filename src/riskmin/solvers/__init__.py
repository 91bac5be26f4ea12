"""The methods that minimise a loss plus a penalty, a package for each kind."""

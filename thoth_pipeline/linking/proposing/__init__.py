"""From those likelihoods to a proposal, with its values, joins and reasons."""

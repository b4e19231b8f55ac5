"""The machinery behind `Field`: particle storage, the plan of a step and the integrator."""

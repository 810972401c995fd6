"""The parts of `leitai model tensors`: selecting a view, building its tensors, drawing them."""

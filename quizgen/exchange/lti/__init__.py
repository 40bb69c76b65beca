"""LTI 1.3: launches from an LMS, its class list, and scores for its gradebook."""

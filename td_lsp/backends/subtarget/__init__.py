"""`-gen-subtarget`: features, processors, itineraries and the tables of each scheduling model."""

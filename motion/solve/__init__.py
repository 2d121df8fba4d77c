"""From a performance to the bones of one body: IK, contact and keeping clear."""

-- The reply as its user saw it. NULL unless the stored bytes hold a vendor's markup.
ALTER TABLE responses ADD COLUMN shown BLOB;

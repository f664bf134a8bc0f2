package storage

// Snapshot copies a study of any format without writing to it or migrating it.
func Snapshot(path, to string) error {
	if _, err := checkHeader(path, len(migrations())); err != nil {
		return err
	}
	return (&DB{path: path}).Backup(to)
}

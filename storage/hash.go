package storage

import (
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"database/sql/driver"
	"encoding/binary"
	"encoding/hex"
	"fmt"
	"math/bits"
	"slices"
	"strings"

	"github.com/transparency-dev/merkle/rfc6962"
)

// Value is what a column holds: nil, int64, string or []byte.
type Value = driver.Value

// Hash is a SHA-256.
type Hash = [sha256.Size]byte

// ActorColumn holds a person's name in any table. It is hashed as their token,
// so that a bundle can be checked without the names.
const ActorColumn = "actor"

// Names derives each person's token from the study's secret key.
type Names struct{ key []byte }

func newNames() Names { return Names{randomBytes(32)} }

// Salt is the secret that, with the name, proves whose a token is.
func (n Names) Salt(name string) []byte {
	mac := hmac.New(sha256.New, n.key)
	mac.Write([]byte(name))
	return mac.Sum(nil)
}

// Token stands for a name in every hash.
func (n Names) Token(name string) string { return TokenOf(n.Salt(name), name) }

// TokenOf recomputes a token from a disclosed salt and name.
func TokenOf(salt []byte, name string) string {
	sum := sha256.Sum256(append(slices.Clip(salt), name...))
	return hex.EncodeToString(sum[:16])
}

// cachedTokens is Token for long runs of rows by few people, on one goroutine.
func (n Names) cachedTokens() func(string) string {
	known := map[string]string{}
	return func(name string) string {
		if _, ok := known[name]; !ok {
			known[name] = n.Token(name)
		}
		return known[name]
	}
}

// Layout is a table's columns, and the order in which they are hashed.
type Layout struct {
	Table   string
	Columns []string
	Classes []Class
	// Leaves is set unless the whole table is private, and Holds says what its public text is.
	Leaves bool
	Holds  string

	hashed, veiled []int
}

// NewLayout hashes the columns in name order, all but the hash itself.
func NewLayout(table string, columns []string) *Layout {
	layout := &Layout{Table: table, Columns: columns}
	for i, column := range columns {
		if column != "hash" {
			layout.hashed = append(layout.hashed, i)
		}
	}
	slices.SortFunc(layout.hashed, func(a, b int) int { return strings.Compare(columns[a], columns[b]) })
	return layout
}

// Hasher hashes rows, on one goroutine.
type Hasher struct {
	token  func(name string) string
	buffer []byte
}

// PublicHasher hashes rows whose actor column already holds a token.
func PublicHasher() *Hasher { return &Hasher{token: func(token string) string { return token }} }

func (n Names) hasher() *Hasher { return &Hasher{token: n.cachedTokens()} }

// Leaf is the RFC 6962 leaf hash of a row: its table's name, then each column's
// name, type and value. NULLs are left out, so that a later format can add a
// column without changing old hashes.
func (h *Hasher) Leaf(layout *Layout, values []Value) Hash {
	if len(layout.veiled) > 0 {
		values = RawRow{layout, values}.Without(nil).Values
	}
	out := appendSized(append(h.buffer[:0], rfc6962.RFC6962LeafHashPrefix), layout.Table)
	for _, i := range layout.hashed {
		if values[i] == nil {
			continue
		}
		value := values[i]
		if name, ok := value.(string); ok && layout.Columns[i] == ActorColumn {
			value = h.token(name)
		}
		out = appendValue(appendSized(out, layout.Columns[i]), value)
	}
	h.buffer = out
	return sha256.Sum256(out)
}

func appendValue(out []byte, value Value) []byte {
	switch value := value.(type) {
	case int64:
		return binary.BigEndian.AppendUint64(append(out, 'i'), uint64(value))
	case string:
		return appendSized(append(out, 't'), value)
	case []byte:
		return appendSized(append(out, 'b'), value)
	case unveiled:
		return appendValue(out, value.veil())
	case veil:
		return append(append(out, 'v'), value[:]...)
	}
	// No study holds another type, so this hash will match nothing.
	return fmt.Append(append(out, '?'), value)
}

func appendSized[T string | []byte](out []byte, data T) []byte {
	return append(binary.BigEndian.AppendUint32(out, uint32(len(data))), data...)
}

// MerkleRoot is the RFC 6962 root over leaf hashes, in hexadecimal.
func MerkleRoot(leaves []Hash) string { return rootOf(leaves, func(leaf *Hash) Hash { return *leaf }) }

func rootOf[T any](leaves []T, hash func(*T) Hash) string {
	if len(leaves) == 0 {
		return hex.EncodeToString(rfc6962.DefaultHasher.EmptyRoot())
	}
	root := subtreeRoot(leaves, hash)
	return hex.EncodeToString(root[:])
}

// subtreeRoot allocates nothing, where the library would take a tenth of a check's time.
func subtreeRoot[T any](leaves []T, hash func(*T) Hash) Hash {
	if len(leaves) == 1 {
		return hash(&leaves[0])
	}
	split := 1 << (bits.Len(uint(len(leaves)-1)) - 1)
	left, right := subtreeRoot(leaves[:split], hash), subtreeRoot(leaves[split:], hash)
	node := append(make([]byte, 0, 1+2*sha256.Size), rfc6962.RFC6962NodeHashPrefix)
	return sha256.Sum256(append(append(node, left[:]...), right[:]...))
}

func randomBytes(n int) []byte {
	data := make([]byte, n)
	_, _ = rand.Read(data) // It never fails.
	return data
}

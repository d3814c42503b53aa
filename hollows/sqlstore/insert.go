package sqlstore

import (
	"context"
	"fmt"
	"slices"
	"strings"
)

// rowsPerInsert is the most rows that one statement writes.
const rowsPerInsert = 32

// insertStatements returns statements of which the nth inserts n+1 rows in one
// round trip. $1 is the realm, and each row has that many more columns.
func insertStatements(into string, columns int, suffix string) (queries [rowsPerInsert]string) {
	var rows []string
	for n := range queries {
		row := []string{"$1"}
		for column := range columns {
			row = append(row, fmt.Sprint("$", 2+n*columns+column))
		}
		rows = append(rows, "("+strings.Join(row, ", ")+")")
		queries[n] = "INSERT INTO " + into + " VALUES " + strings.Join(rows, ", ") + suffix
	}
	return queries
}

// insert writes rows with statements from insertStatements.
func insert[Row any](ctx context.Context, s *session, queries *[rowsPerInsert]string, rows []Row, columns func(Row) []any) error {
	for part := range slices.Chunk(rows, rowsPerInsert) {
		args := []any{s.realm}
		for _, row := range part {
			args = append(args, columns(row)...)
		}
		if _, err := s.exec(ctx, queries[len(part)-1], args...); err != nil {
			return err
		}
	}
	return nil
}

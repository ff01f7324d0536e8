// For each path on standard input, prints a digest of Go's syntax tree, or "error".
package main

import (
	"bufio"
	"crypto/sha1"
	"fmt"
	"go/ast"
	"go/format"
	"go/parser"
	"go/token"
	"io"
	"os"
	"reflect"
)

func spell(out io.Writer, value reflect.Value) {
	switch value.Kind() {
	case reflect.Interface, reflect.Pointer:
		if value.IsNil() {
			fmt.Fprint(out, "nil")
		} else if group, ok := value.Interface().(*ast.ParenExpr); ok {
			spell(out, reflect.ValueOf(group.X))
		} else {
			spell(out, value.Elem())
		}
	case reflect.Struct:
		fmt.Fprint(out, "(", value.Type())
		for i := 0; i < value.NumField(); i++ {
			field, name := value.Field(i), value.Type().Field(i).Name
			if place, ok := field.Interface().(token.Pos); !ok {
				spell(out, field)
			} else if name == "Ellipsis" || name == "Assign" {
				fmt.Fprint(out, place.IsValid())
			}
		}
		fmt.Fprint(out, ")")
	case reflect.Slice:
		for i := 0; i < value.Len(); i++ {
			spell(out, value.Index(i))
		}
	default:
		fmt.Fprint(out, value, "\x00")
	}
}

func main() {
	for paths := bufio.NewScanner(os.Stdin); paths.Scan(); {
		text, _ := os.ReadFile(paths.Text())
		text, err := format.Source(text) // sorts the imports and drops empty statements
		if err != nil {
			fmt.Println("error")
			continue
		}
		file, _ := parser.ParseFile(token.NewFileSet(), "", text, parser.SkipObjectResolution)
		digest := sha1.New()
		spell(digest, reflect.ValueOf(file.Decls))
		fmt.Printf("%x\n", digest.Sum(nil))
	}
}

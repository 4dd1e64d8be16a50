// Package gavel_run calls a function with arguments of whichever types it declares.
package gavel_run

import (
	"encoding/binary"
	"fmt"
	"io"
	"math"
	"os"
	"reflect"
)

// A list or tree with more nodes than this is taken to run in a circle.
const mostNodes = 2_000_000

var links = map[string][]string{"ListNode": {"Next"}, "TreeNode": {"Left", "Right"}}

// Read before any init function of the solution can.
var input, _ = io.ReadAll(os.Stdin)

// Call runs function on each case. If changed is not -1, the answer is the argument at that position.
func Call(function interface{}, changed int) {
	channel := os.NewFile(3, "result")
	for {
		result := answer(reflect.ValueOf(function), changed)
		if len(input) == 0 || take(1)[0] != 'N' {
			channel.Write(result)
			return
		}
		channel.Write(append(result, '\n'))
	}
}

func answer(target reflect.Value, changed int) []byte {
	result := []byte(`{"mismatch":true}`)
	if arguments, ok := readArguments(target.Type()); ok {
		returned := target.Call(arguments)
		if changed >= 0 {
			result = write(nil, arguments[changed])
		} else if len(returned) == 1 {
			result = write(nil, returned[0])
		}
	}
	return result
}

func readArguments(function reflect.Type) (arguments []reflect.Value, ok bool) {
	// A value of the wrong kind makes reflect panic.
	defer func() { ok = recover() == nil && (len(input) == 0 || input[0] == 'N') }()
	for i := 0; i < function.NumIn(); i++ {
		arguments = append(arguments, reflect.New(function.In(i)).Elem())
		read(arguments[i])
	}
	return
}

func take(count int) []byte {
	taken := input[:count]
	input = input[count:]
	return taken
}

func takeInt32() int { return int(int32(binary.LittleEndian.Uint32(take(4)))) }

func read(place reflect.Value) {
	switch tag := take(1)[0]; tag {
	case 'i':
		place.SetInt(int64(binary.LittleEndian.Uint64(take(8))))
	case 'd':
		place.SetFloat(math.Float64frombits(binary.LittleEndian.Uint64(take(8))))
	case 'b':
		place.SetBool(take(1)[0] != 0)
	case 'c':
		place.Set(reflect.ValueOf(take(1)[0]).Convert(place.Type()))
	case 's':
		place.SetString(string(take(takeInt32())))
	case 'L':
		readNodes(place, links["ListNode"])
	case 'T':
		readNodes(place, links["TreeNode"])
	default:
		count := takeInt32()
		place.Set(reflect.MakeSlice(place.Type(), count, count))
		for i := 0; i < count; i++ {
			if tag == 'I' {
				place.Index(i).SetInt(int64(takeInt32()))
			} else {
				read(place.Index(i))
			}
		}
	}
}

// A list is read like a tree whose nodes have one child.
func readNodes(first reflect.Value, names []string) {
	places := []reflect.Value{first}
	for i, count := 0, takeInt32(); i < count; i++ {
		if input[0] == 'n' {
			take(1)
			continue
		}
		node := reflect.New(first.Type().Elem())
		read(node.Elem().FieldByName("Val"))
		places[i].Set(node)
		for _, name := range names {
			places = append(places, node.Elem().FieldByName(name))
		}
	}
}

func write(out []byte, value reflect.Value) []byte {
	switch kind := value.Kind(); {
	case kind == reflect.Uint8:
		return writeText(out, string([]byte{byte(value.Uint())}))
	case kind == reflect.String:
		return writeText(out, value.String())
	case value.CanFloat() && (math.IsNaN(value.Float()) || math.IsInf(value.Float(), 0)):
		return writeShown(out, fmt.Sprint(value))
	case kind == reflect.Bool || value.CanInt() || value.CanUint() || value.CanFloat():
		return append(out, fmt.Sprint(value)...)
	case kind == reflect.Slice || kind == reflect.Array:
		out = append(out, '[')
		for i := 0; i < value.Len(); i++ {
			if i > 0 {
				out = append(out, ',')
			}
			out = write(out, value.Index(i))
		}
		return append(out, ']')
	case kind == reflect.Interface && !value.IsNil():
		return write(out, value.Elem())
	case kind == reflect.Pointer && links[value.Type().Elem().Name()] != nil:
		return writeNodes(out, value, value.Type().Elem().Name())
	}
	return writeShown(out, fmt.Sprint(value))
}

func writeNodes(out []byte, first reflect.Value, kind string) []byte {
	order := []reflect.Value{first}
	for i := 0; i < len(order); i++ {
		if len(order) > mostNodes {
			return writeShown(out, "nodes that run in a circle")
		}
		if !order[i].IsNil() {
			for _, name := range links[kind] {
				order = append(order, order[i].Elem().FieldByName(name))
			}
		}
	}
	for len(order) > 0 && order[len(order)-1].IsNil() {
		order = order[:len(order)-1]
	}
	out = append(out, `{"`+kind+`":[`...)
	for i, node := range order {
		if i > 0 {
			out = append(out, ',')
		}
		if node.IsNil() {
			out = append(out, "null"...)
		} else {
			out = write(out, node.Elem().FieldByName("Val"))
		}
	}
	return append(out, "]}"...)
}

func writeShown(out []byte, text string) []byte {
	return append(writeText(append(out, `{"shown":`...), text), '}')
}

func writeText(out []byte, text string) []byte {
	out = append(out, '"')
	for _, letter := range []byte(text) {
		if letter < ' ' || letter == '"' || letter == '\\' {
			out = append(out, fmt.Sprintf(`\u%04x`, letter)...)
		} else {
			out = append(out, letter)
		}
	}
	return append(out, '"')
}

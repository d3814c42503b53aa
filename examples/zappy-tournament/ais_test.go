package main

import (
	"bufio"
	"flag"
	"fmt"
	"log"
	"net"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"
)

// TestMain lets the test binary play as an AI, when its first argument is "ai".
func TestMain(m *testing.M) {
	if len(os.Args) < 3 || os.Args[1] != "ai" {
		os.Exit(m.Run())
	}
	flags := flag.NewFlagSet("", flag.ExitOnError)
	port, team, host := flags.String("p", "", ""), flags.String("n", "", ""), flags.String("h", "", "")
	_ = flags.Parse(os.Args[3:]) // exits on an error
	fmt.Println("pid", os.Getpid())
	playAs(os.Args[2], net.JoinHostPort(*host, *port), *team)
}

func ai(behaviour string) string { return fmt.Sprintf(`"%s" ai %s`, os.Args[0], behaviour) }

// playAs plays one player, in the classic dialect.
func playAs(behaviour, addr, team string) {
	switch behaviour {
	case "absent":
		time.Sleep(time.Hour)
	case "quit":
		os.Exit(1)
	case "cheat":
		for _, name := range []string{"rival", "GRAPHIC"} {
			fmt.Println(name, "got", dial(addr, name).read())
		}
	}
	c := dial(addr, team)
	c.read()
	c.read()
	switch behaviour {
	case "crash":
		c.do("Forward")
		log.Fatal("out of ideas")
	case "hang":
		start(exec.Command(os.Args[0], "ai", "absent"))
		time.Sleep(time.Hour)
	case "daemon":
		start(exec.Command("setsid", os.Args[0], "ai", "absent"))
	case "flood":
		fmt.Println(strings.Repeat("chatter\n", maxLog/4))
		for {
			c.send(strings.Repeat("nonsense\n", 999) + "Forward")
		}
	case "spawn":
		c.do("Fork")
		start(exec.Command(os.Args[0], append([]string{"ai", "walk"}, os.Args[3:]...)...))
	case "fork":
		if _, err := os.Stat("forked"); err != nil && os.WriteFile("forked", nil, 0o600) == nil {
			c.do("Fork")
		}
	}
	for {
		commands := []string{"Forward", "Connect_nbr", "Left", "Inventory", "Forward", "Look"}
		for _, command := range commands {
			if behaviour == "slow" {
				time.Sleep(10 * time.Millisecond)
			}
			c.send(command)
		}
		var seen string
		for range commands {
			seen = c.read()
		}
		if strings.HasPrefix(seen, "[ player food") {
			c.do("Right")
		}
	}
}

// start starts a child, and prints its pid in case it is killed before it can.
func start(cmd *exec.Cmd) {
	if err := cmd.Start(); err != nil {
		log.Fatal(err)
	}
	fmt.Println("pid", cmd.Process.Pid)
}

type client struct {
	conn  net.Conn
	lines *bufio.Scanner
}

func dial(addr, team string) client {
	conn, err := net.Dial("tcp", addr)
	if err != nil {
		log.Fatal(err)
	}
	c := client{conn, bufio.NewScanner(conn)}
	c.read()
	c.send(team)
	return c
}

func (c client) send(line string) {
	if _, err := fmt.Fprintln(c.conn, line); err != nil {
		os.Exit(0)
	}
}

func (c client) read() string {
	if !c.lines.Scan() || c.lines.Text() == "dead" {
		os.Exit(0)
	}
	return c.lines.Text()
}

func (c client) do(command string) {
	c.send(command)
	c.read()
}

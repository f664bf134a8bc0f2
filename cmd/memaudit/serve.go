package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"strings"

	"charm.land/lipgloss/v2"

	"memaudit/study"
	"memaudit/study/text/safetext"
	"memaudit/tui/remote"
)

type serveCmd struct {
	Listen *string `xor:"task" placeholder:"ADDRESS" help:"Host and port; unless told 127.0.0.1:7465, which only this computer reaches. 0.0.0.0:7465 is for this network."`
	Revoke *string `xor:"task" placeholder:"WHO" help:"End this person's links, in a running server too, and print their new ones."`
}

func (c serveCmd) Run(g *globals, s *study.Study) error {
	if g.As == "" {
		s = s.AsRemembered() // So that the operator's link is the one that the console shows.
	}
	if c.Revoke != nil {
		links, err := remote.Revoke(s, *c.Revoke)
		if err != nil {
			return err
		}
		say("Revoked. Give %s this in its place.", links[0].Who)
		return printLinks(g, links)
	}
	address := remote.DefaultAddress
	if c.Listen != nil && *c.Listen != "" { // To the system, an empty address means every network.
		address = *c.Listen
	}
	stopped, stop := interruptible()
	defer stop()
	server, links, err := remote.Start(s, address, func(err error) { warnNow(err.Error()) })
	if err != nil {
		return err
	}
	if err := printLinks(g, links); err != nil {
		return errors.Join(err, server.Close())
	}
	if server.Exposed {
		warnNow(remote.Unencrypted)
	} else {
		tell("hint", fmt.Sprintf("only this computer can open these links; for a phone, add --listen 0.0.0.0:%d", server.Address.Port()))
	}
	say("Give each person their own link, and no other. Serving until Ctrl-C.")
	<-stopped.Done()
	return server.Close()
}

type linkList struct {
	Links []remote.Link `json:"links"`
}

// printLinks keeps JSON to one line, so that a script can read it while the server goes on.
func printLinks(g *globals, links []remote.Link) error {
	var out bytes.Buffer
	if g.JSON {
		var indented bytes.Buffer
		if err := errors.Join(safetext.WriteJSON(&indented, linkList{links}), json.Compact(&out, indented.Bytes())); err != nil {
			return err
		}
		_, err := fmt.Println(out.String())
		return err
	}
	for _, link := range links {
		code, err := link.QRCode()
		if err != nil {
			return err
		}
		fmt.Fprintf(&out, "%s, %s\n%s\n%s\n\n", safetext.Line(link.Who), link.Role, link.URL, strings.Join(code, "\n"))
	}
	_, err := lipgloss.Fprint(os.Stdout, out.String())
	return err
}

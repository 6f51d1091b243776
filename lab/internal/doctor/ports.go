package doctor

import (
	"fmt"
	"net"
)

func checkPorts(ui int) Check {
	if listen(ui) == nil {
		return Check{ID: "ports", Status: OK, Detail: fmt.Sprintf("127.0.0.1:%d is free for Flink's web UI", ui)}
	}
	if err := listen(0); err != nil {
		const fix = "Bring the loopback interface up, or let lab through the firewall."
		return Check{"ports", Failed, "cannot listen on 127.0.0.1: " + err.Error(), fix}
	}
	detail := fmt.Sprintf("127.0.0.1:%d is taken, so a new lab's web UI gets another port", ui)
	return Check{ID: "ports", Status: OK, Detail: detail}
}

func listen(port int) error {
	listener, err := net.Listen("tcp4", fmt.Sprint("127.0.0.1:", port))
	if err != nil {
		return err
	}
	return listener.Close()
}

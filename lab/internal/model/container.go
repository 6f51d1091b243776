package model

// Container is how a service runs. It can say only what a lab allows: there is no field for
// a path outside the lab's folder, for a privilege, or for the host's network.
type Container struct {
	Image    Image
	Hostname string
	// Aliases are further names on the lab's network.
	Aliases             []string
	Entrypoint, Command []string
	Env                 map[string]string
	// PortEnv maps variables to the keys of published ports. Each gets the port's number on the host.
	PortEnv map[string]string
	Mounts  []Mount
	// DataDir is the folder of the lab that the container has as /data.
	DataDir string
	// Volume is a folder in the container that the runtime keeps until the lab is purged.
	Volume string
	// ImageUser runs the container as its image expects, or as User, and not as the host's user.
	// Such a container can write to no folder of the host.
	ImageUser bool
	User      string
	// CPUShares, unless 0, is the container's weight when the processors are busy. The usual one is 1024.
	CPUShares int
	Network   NetworkRole
}

// Mount shows a file or folder of the lab's folder inside a container.
type Mount struct {
	Source, Target string
	Writable       bool
}

// Launchers is the mount of the scripts that start lab's own services.
var Launchers = Mount{Source: "launch", Target: "/lab"}

// NetworkRole says whether a container is also connected to the host.
type NetworkRole string

// The roles. Every other container is only on the lab's closed network.
const (
	// Entrance publishes the lab's ports.
	Entrance NetworkRole = "entrance"
	// Router lets connections out of the lab.
	Router NetworkRole = "router"
)

// Image says where a container's image comes from. Exactly one field is set.
type Image struct {
	Builtin BuiltinImage
	// Name is an image that the engine has, or can pull.
	Name string
	// Packages are Debian packages to build an image from.
	Packages []string
}

// BuiltinImage is an image that lab knows how to get.
type BuiltinImage string

// The built-in images. ToolsImage has the KDC, socat and kcat, and ProxyImage adds HAProxy.
const (
	FlinkImage BuiltinImage = "flink"
	KafkaImage BuiltinImage = "kafka"
	ToolsImage BuiltinImage = "tools"
	ProxyImage BuiltinImage = "proxy"
)
